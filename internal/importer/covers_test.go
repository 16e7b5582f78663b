package importer

import "testing"

func TestAnImportBlockCoversItsInstances(t *testing.T) {
	for _, c := range []struct {
		written, instance string
		want              bool
	}{
		{`t.n`, `t.n[0]`, true},
		{`t.n`, `t.name`, false},
		{`t.n[0]`, `t.n[1]`, false},
		{`t.n[each.key]`, `t.n["a"]`, true},
		{`t.n[local.keys[each.key]]`, `t.n["a"]`, true},
		{`t.n["a[b"]`, `t.n["a[b"]`, true},
		{`t.n["a[b"]`, `t.n["a[c"]`, false},
	} {
		if covers(c.written, c.instance) != c.want {
			t.Errorf("%s and %s: want %v", c.written, c.instance, c.want)
		}
	}
}
