package nearmiss

type Spec struct {
	// +immutable:setOnce
	ID string `json:"id"`
}
