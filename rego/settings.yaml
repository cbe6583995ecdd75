kindPrefix: Yurtgate
