package input

import "bytes"

// scalar reads the value that opens with first, on the current line, and any
// lines that continue it. Those are indented more than parent.
func (p *blockParser) scalar(first []byte, parent int) bool {
	p.lines = p.lines[1:]
	switch string(first) {
	case "{}", "[]":
		p.out = append(p.out, first...)
		return true
	case "|", "|-":
		return p.literal(parent, len(first) == 1)
	}
	text := p.fold(first, parent)
	switch first[0] {
	case '\'':
		return p.singleQuoted(text)
	case '"':
		return p.doubleQuoted(text)
	}
	if !opensPlain(first) || indexIndicator(text) >= 0 {
		return false
	}
	var err error
	p.out, err = appendPlain(p.out, text)
	return err == nil
}

// fold joins continuation lines with spaces. It stops at a blank line or a
// backslash, and the line that is then left over makes the caller decline.
func (p *blockParser) fold(first []byte, parent int) []byte {
	p.folded = append(p.folded[:0], bytes.TrimRight(first, " ")...)
	for ; len(p.lines) > 0; p.lines = p.lines[1:] {
		line := p.lines[0]
		if line.indent <= parent || len(line.text) == 0 || p.folded[len(p.folded)-1] == '\\' {
			break
		}
		p.folded = append(append(p.folded, ' '), bytes.TrimRight(line.text, " ")...)
	}
	return p.folded
}

func (p *blockParser) singleQuoted(text []byte) bool {
	inner, closed := bytes.CutSuffix(text[1:], []byte("'"))
	if !closed || bytes.Count(inner, []byte("'")) != 2*bytes.Count(inner, []byte("''")) {
		return false
	}
	p.out = appendString(p.out, bytes.ReplaceAll(inner, []byte("''"), []byte("'")))
	return true
}

// doubleQuoted takes only the escapes that mean the same in JSON.
func (p *blockParser) doubleQuoted(text []byte) bool {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '"':
			p.out = append(p.out, text...)
			return i == len(text)-1
		case '\\':
			if i++; i == len(text) || !bytes.ContainsAny(text[i:i+1], `"\nrt`) {
				return false
			}
		}
	}
	return false
}

func (p *blockParser) literal(parent int, keepNewline bool) bool {
	if len(p.lines) == 0 || p.lines[0].indent <= parent || len(p.lines[0].text) == 0 {
		return false
	}
	text := p.folded[:0]
	for indent := p.lines[0].indent; len(p.lines) > 0; p.lines = p.lines[1:] {
		line := p.lines[0]
		if line.indent < indent && len(line.text) > 0 {
			break
		}
		for range line.indent - indent {
			text = append(text, ' ')
		}
		text = append(append(text, line.text...), '\n')
	}
	p.folded = bytes.TrimRight(text, "\n")
	if keepNewline {
		p.folded = append(p.folded, '\n')
	}
	p.out = appendString(p.out, p.folded)
	return true
}
