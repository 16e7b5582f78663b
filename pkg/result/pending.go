package result

// Pending is a change that a root would make by itself, whatever is imported into it.
type Pending struct {
	Address string `json:"address"`
	// Action is create, update, replace, delete or forget.
	Action string `json:"action"`
}
