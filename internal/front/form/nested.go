package form

import (
	"strings"

	"github.com/img2web/img2web/internal/blog"
)

// HasWithin reports whether any name[...] was sent, and is not empty.
func (p *Params) HasWithin(name string) bool {
	for sent, texts := range p.values {
		if strings.HasPrefix(sent, name+"[") && strings.Join(texts, "") != "" {
			return true
		}
	}
	return false
}

// Pairs reads a list of objects as a map from one of their members to another.
// The list may be spelled name[0][key], or name[][key] with the members in step.
func (p *Params) Pairs(name, key, value string) (map[string]string, error) {
	pairs := map[string]string{}
	for sent, keys := range p.values {
		item, isKey := strings.CutSuffix(sent, "["+key+"]")
		values := p.values[item+"["+value+"]"]
		if !isKey || !strings.HasPrefix(item, name+"[") || values == nil {
			continue
		}
		if len(values) != len(keys) {
			return nil, blog.Errorf(blog.InvalidParameter, "each of %s needs both %s and %s", name, key, value)
		}
		for i := range keys {
			pairs[keys[i]] = values[i]
		}
	}
	return pairs, nil
}
