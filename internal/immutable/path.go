package immutable

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// maxKeyedLists is the template's limit: Rego has no recursion.
const maxKeyedLists = 4

var (
	plainKey = regexp.MustCompile(`^[\w-]+$`)
	// nextStep matches a dot, a plain or a quoted key, and the key that pairs a list's items.
	nextStep = regexp.MustCompile(`^(\.?)(?:([\w-]+)|\["([^"\\]+)"\])(?:\[([\w-]+)=\*\])?`)
)

// Path leads from an object's root to a field, such as spec.disks[name=*].size.
type Path []Step

// Step selects a key. With PairBy it goes on into the items of the list there.
type Step struct {
	Key    string
	PairBy string
}

// ParsePath accepts exactly the paths that the template's parameter schema accepts.
func ParsePath(text string) (Path, error) {
	var path Path
	for rest := text; rest != "" || path == nil; {
		match := nextStep.FindStringSubmatch(rest)
		isFirst := path == nil
		if match == nil || isFirst && match[1] != "" || !isFirst && match[1] == "" && match[2] != "" {
			return nil, fmt.Errorf(`path %q is malformed at %q: join keys with dots, write an odd key as ["a.b/c"] and a list's items as [key=*]`,
				text, rest)
		}
		path = append(path, Step{Key: match[2] + match[3], PairBy: match[4]})
		rest = rest[len(match[0]):]
	}
	if path.keyedLists() > maxKeyedLists {
		return nil, fmt.Errorf("path %q goes through more than %d keyed lists", text, maxKeyedLists)
	}
	return path, nil
}

func (p Path) String() string {
	var text strings.Builder
	for i, step := range p {
		switch {
		case !plainKey.MatchString(step.Key):
			text.WriteString(`["` + step.Key + `"]`)
		case i > 0:
			text.WriteString("." + step.Key)
		default:
			text.WriteString(step.Key)
		}
		if step.PairBy != "" {
			text.WriteString("[" + step.PairBy + "=*]")
		}
	}
	return text.String()
}

// MarshalText gives the path as a constraint spells it.
func (p Path) MarshalText() ([]byte, error) {
	return []byte(p.String()), nil
}

// UnmarshalText is ParsePath.
func (p *Path) UnmarshalText(text []byte) (err error) {
	*p, err = ParsePath(string(text))
	return err
}

// Child gives the path of a key below p.
func (p Path) Child(key string) Path {
	return append(slices.Clip(p), Step{Key: key})
}

// HasPrefix reports whether p is another path, or leads on from it.
func (p Path) HasPrefix(other Path) bool {
	return len(p) >= len(other) && slices.Equal(p[:len(other)], other)
}

// item is the number of steps up to the item of the path's last keyed list, or 0. Both revisions have that node.
func (p Path) item() int {
	for i, step := range slices.Backward(p) {
		if step.PairBy != "" {
			return i + 1
		}
	}
	return 0
}

func (p Path) pairedBy(key string) Path {
	paired := slices.Clone(p)
	paired[len(p)-1].PairBy = key
	return paired
}

func (p Path) keyedLists() int {
	count := 0
	for _, step := range p {
		if step.PairBy != "" {
			count++
		}
	}
	return count
}
