package page

// Diff sets AWS's values against the code's. Only the web page has one; other pages say the same in a [List].
type Diff []Difference

// Difference is one attribute. A side that has no value is empty.
type Difference struct {
	Path, Notes Text
	Cloud, Code Text
}

func (Diff) block() {}
