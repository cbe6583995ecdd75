package input

// Gap is something that a step could not do.
type Gap struct {
	// Subject is what went unread, and Reason, if set, continues that sentence.
	Subject, Reason string
	// Needs is the way out.
	Needs string
}

// What is the subject with its reason.
func (g Gap) What() string {
	if g.Reason == "" {
		return g.Subject
	}
	return g.Subject + ", " + g.Reason
}
