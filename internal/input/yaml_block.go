package input

import (
	"bytes"
	"slices"
	"unicode/utf8"
)

const (
	// maxBlockKeys keeps the search for duplicate keys cheap.
	maxBlockKeys = 256
	// maxKeyBytes is below the length at which YAML stops seeing a key.
	maxKeyBytes = 1000
)

// blockParser turns the block YAML that kubectl prints straight into JSON, without a syntax tree.
// It reports no faults: it declines whatever it is not sure of, and the library then decides.
type blockParser struct {
	// lines are those still to be read.
	lines  []blockLine
	all    []blockLine
	keys   [][]byte
	folded []byte
	out    []byte
}

type blockLine struct {
	indent int
	// text has no indentation and no newline.
	text []byte
}

func (p *blockParser) convert(text []byte) (json []byte, ok bool) {
	if !isOrdinaryText(text) {
		return nil, false
	}
	p.all, p.keys, p.out = p.all[:0], p.keys[:0], p.out[:0]
	for line := range bytes.Lines(text) {
		indent := indentOf(line)
		p.all = append(p.all, blockLine{indent: indent, text: line[indent : len(line)-1]})
	}
	p.lines = p.all
	ok = p.nextIndent() >= 0 && p.collection(0) && p.nextIndent() < 0
	return p.out, ok
}

// isOrdinaryText is false for tabs, control characters, and whatever else YAML treats specially.
func isOrdinaryText(text []byte) bool {
	for i := 0; i < len(text); i++ {
		if c := text[i]; c-' ' <= '~'-' ' || c == '\n' {
			continue
		}
		r, size := utf8.DecodeRune(text[i:])
		if r < 0xA0 || r == 0x2028 || r == 0x2029 || r == 0xFEFF || r >= utf8.RuneError && r <= 0xFFFF {
			return false
		}
		i += size - 1
	}
	return bytes.HasSuffix(text, []byte("\n"))
}

// nextIndent skips blank lines and comments. It is -1 at the end.
func (p *blockParser) nextIndent() int {
	for ; len(p.lines) > 0; p.lines = p.lines[1:] {
		if text := p.lines[0].text; len(text) > 0 && text[0] != '#' {
			return p.lines[0].indent
		}
	}
	return -1
}

func (p *blockParser) atEntry() bool {
	return startsWithWord(p.lines[0].text, "-")
}

func (p *blockParser) collection(depth int) bool {
	if depth >= maxDepth {
		return false
	}
	if p.atEntry() {
		return p.sequence(p.lines[0].indent, depth)
	}
	return p.mapping(p.lines[0].indent, depth)
}

func (p *blockParser) sequence(indent, depth int) bool {
	for opener := byte('['); p.nextIndent() == indent && p.atEntry(); opener = ',' {
		p.out = append(p.out, opener)
		// What follows the dash is read as a line of its own.
		line := &p.lines[0]
		skip := 1 + indentOf(line.text[1:])
		line.indent, line.text = indent+skip, line.text[skip:]
		if len(line.text) == 0 {
			return false
		}
		if _, _, isMapping := cutKey(line.text); isMapping || p.atEntry() {
			if !p.collection(depth + 1) {
				return false
			}
		} else if !p.scalar(line.text, indent) {
			return false
		}
	}
	p.out = append(p.out, ']')
	return p.nextIndent() <= indent
}

func (p *blockParser) mapping(indent, depth int) bool {
	outer := len(p.keys)
	for opener := byte('{'); p.nextIndent() == indent; opener = ',' {
		key, rest, ok := cutKey(p.lines[0].text)
		p.out = append(p.out, opener)
		if !ok || !p.key(key, p.keys[outer:]) || !p.mappingValue(rest, indent, depth) {
			return false
		}
	}
	p.keys, p.out = p.keys[:outer], append(p.out, '}')
	return p.nextIndent() < indent
}

func (p *blockParser) key(key []byte, siblings [][]byte) bool {
	isDuplicate := slices.ContainsFunc(siblings, func(other []byte) bool { return bytes.Equal(key, other) })
	if isDuplicate || len(siblings) >= maxBlockKeys || string(key) == "<<" {
		return false
	}
	out, err := appendPlain(p.out, key)
	if err != nil || out[len(p.out)] != '"' {
		return false
	}
	p.keys, p.out = append(p.keys, key), out
	p.out = append(p.out, ':')
	return true
}

func (p *blockParser) mappingValue(rest []byte, indent, depth int) bool {
	if len(rest) > 0 {
		return p.scalar(rest, indent)
	}
	p.lines = p.lines[1:]
	if next := p.nextIndent(); next > indent || next == indent && p.atEntry() {
		return p.collection(depth + 1)
	}
	p.out = append(p.out, "null"...)
	return true
}

// cutKey splits "key: rest" where the key is unquoted.
func cutKey(text []byte) (key, rest []byte, ok bool) {
	end := indexIndicator(text)
	if end <= 0 || end > maxKeyBytes || text[end] != ':' || text[end-1] == ' ' || !opensPlain(text) {
		return nil, nil, false
	}
	rest = text[end+1:]
	return text[:end], rest[indentOf(rest):], true
}

// indexIndicator finds the colon or the comment that ends an unquoted scalar, or gives -1.
func indexIndicator(text []byte) int {
	for i, c := range text {
		if c == ':' && (i+1 == len(text) || text[i+1] == ' ') || c == '#' && (i == 0 || text[i-1] == ' ') {
			return i
		}
	}
	return -1
}

func opensPlain(text []byte) bool {
	switch text[0] {
	case '?', ':', ',', '[', ']', '{', '}', '#', '&', '*', '!', '|', '>', '\'', '"', '%', '@', '`':
		return false
	case '-', '.':
		return !startsWithWord(text, "-") && !startsWithWord(text, "---") && !startsWithWord(text, "...")
	}
	return true
}
