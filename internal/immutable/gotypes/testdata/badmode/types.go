package badmode

type Spec struct {
	// +immutable:mode=frozen
	ID string `json:"id"`
}
