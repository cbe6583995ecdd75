kindPrefix: Example
