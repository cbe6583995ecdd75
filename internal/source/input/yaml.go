package input

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

const unicodeBreaks = "\u2028\u2029"

var itemsKey = regexp.MustCompile(`^items:( +#.*| *)\n$`)

// section is the part of a document that the next line belongs to.
type section int

const (
	inHead section = iota
	afterItemsKey
	inItems
	inTail
)

// yamlStream cuts YAML into documents, and a block list into its items, so
// that no tree larger than one object is ever built.
type yamlStream struct {
	found *collector
	tree  treeConverter

	// piece is the text gathered since the last cut, and pieceLine its first line.
	piece      []byte
	pieceLine  int
	section    section
	itemIndent int
	head       value
}

func readYAML(text *bufio.Reader, firstLine int, found *collector) error {
	stream := &yamlStream{found: found, pieceLine: firstLine}
	var line []byte
	for number := firstLine; ; number++ {
		var err error
		switch line, err = readLine(text, line[:0]); {
		case errors.Is(err, io.EOF):
			return stream.endDocument(number)
		case err != nil:
			return atLine(number, err)
		}
		for rest := line; len(rest) > 0; {
			end := yamlLineEnd(rest)
			if err := stream.add(rest[:end], number); err != nil {
				return err
			}
			rest = rest[end:]
		}
	}
}

// yamlLineEnd also ends a line at U+2028 and U+2029, which kubectl prints as YAML 1.1's line breaks.
func yamlLineEnd(line []byte) int {
	if bytes.IndexByte(line, unicodeBreaks[0]) >= 0 {
		if at := bytes.IndexAny(line, unicodeBreaks); at >= 0 {
			return at + len("\u2028")
		}
	}
	return len(line)
}

func isBlank(content []byte) bool {
	return content[0] == '\n' || content[0] == unicodeBreaks[0] && bytes.IndexAny(content, unicodeBreaks) == 0
}

// readLine ends every line with a bare newline, as kubectl's reader does.
func readLine(text *bufio.Reader, line []byte) ([]byte, error) {
	for {
		part, err := text.ReadSlice('\n')
		switch line = append(line, part...); {
		case len(line) > maxObjectBytes:
			return nil, errObjectTooLarge
		case errors.Is(err, bufio.ErrBufferFull):
		case err == nil, errors.Is(err, io.EOF) && len(line) > 0:
			return append(bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r")), '\n'), nil
		default:
			return nil, err
		}
	}
}

func (s *yamlStream) add(line []byte, number int) (err error) {
	// YAML lets every document open with a byte order mark.
	if s.section == inHead {
		line = bytes.TrimPrefix(line, []byte("\uFEFF"))
	}
	indent := indentOf(line)
	switch content := line[indent:]; {
	case isBlank(content), content[0] == '#':
	case startsWithWord(line, "---"), startsWithWord(line, "..."):
		err = s.endDocument(number)
		copy(line, "   ")
	case startsWithWord(line, "%YAML") && firstContentLine(s.piece) < 0:
		line = []byte("\n")
	case s.section == inHead && line[0] == 'i' && itemsKey.Match(line):
		s.section = afterItemsKey
	case s.section == afterItemsKey && startsWithWord(content, "-"):
		s.itemIndent = indent
		err = s.beginList(number)
	case s.section == afterItemsKey:
		s.section = inHead
	case s.section != inItems:
	case indent == s.itemIndent && startsWithWord(content, "-"):
		err = s.endItem(number)
	case indent == 0 && !closesValue(line):
		s.section = inTail
		err = s.endItem(number)
	}
	if s.piece = append(s.piece, line...); err == nil && len(s.piece) > maxObjectBytes {
		return atLine(s.pieceLine, errObjectTooLarge)
	}
	return err
}

// cut converts the piece gathered so far, and starts the next one.
func (s *yamlStream) cut(nextLine int) (value, error) {
	text, firstLine := s.piece, s.pieceLine
	s.piece, s.pieceLine = s.piece[:0], nextLine

	v := value{line: firstLine + firstContentLine(text), source: &source{text: text, firstLine: firstLine}}
	var err error
	switch {
	case v.line < firstLine:
		v.json = jsontext.Value("null")
	case opensObject(text) && jsontext.Value(text).IsValid():
		// JSON allows tabs and escapes that the YAML parser refuses.
		v.json = bytes.TrimSpace(text)
	default:
		v.json, err = s.tree.convert(v.source)
	}
	return v, err
}

func (s *yamlStream) beginList(nextLine int) error {
	head, err := s.cut(nextLine)
	if err != nil {
		return err
	}
	members, err := mappingOf(head.json)
	if err != nil {
		return faultf(head.line, "the document %w", err)
	}
	members["items"] = jsontext.Value("[]")
	s.section, s.head = inItems, value{json: marshal(members), line: head.line}
	return s.found.beginList(s.head)
}

func (s *yamlStream) endItem(nextLine int) error {
	list, err := s.cut(nextLine)
	if err != nil {
		return err
	}
	// The piece was a sequence of one item, unless it broke lines with something other than a newline.
	item := list.json[1 : len(list.json)-1]
	if root := list.source.root; root != nil && len(root.Content) != 1 {
		return atLine(list.line, errOddLineBreak)
	}
	return s.found.item(value{json: item, line: list.line, source: list.source, path: []string{"0"}})
}

func (s *yamlStream) endDocument(nextLine int) error {
	section := s.section
	if section == inItems {
		if err := s.endItem(nextLine); err != nil {
			return err
		}
	}
	document, err := s.cut(nextLine)
	s.section, s.tree.anchors = inHead, nil
	switch {
	case err != nil:
		return err
	case section == inItems:
		document = s.head
	case section == inTail && (document.json.Kind() != '{' || opensObject(document.source.text)):
		return faultf(document.line, "invalid YAML: expected a key after the list's items")
	case section == inTail:
		document.json = slices.Concat(s.head.json[:len(s.head.json)-1], []byte(","), document.json[1:])
		document.line = s.head.line
	}
	return s.found.document(document)
}

// closesValue reports whether a line at the margin still belongs to the value above it.
func closesValue(line []byte) bool {
	return bytes.ContainsAny(line[:1], "\t]}") || startsWithWord(line, "'")
}

func indentOf(line []byte) int {
	indent := 0
	for indent < len(line) && line[indent] == ' ' {
		indent++
	}
	return indent
}

func startsWithWord(line []byte, word string) bool {
	if len(line) < len(word) || string(line[:len(word)]) != word {
		return false
	}
	return len(line) == len(word) || line[len(word)] == ' ' || line[len(word)] == '\t' || isBlank(line[len(word):])
}

// firstContentLine counts the blank lines and comments that text opens with, and is -1 if there is nothing else.
func firstContentLine(text []byte) int {
	skipped := 0
	for line := range bytes.Lines(text) {
		content := bytes.TrimLeft(line, " \t")
		// The parser also ends a comment at a carriage return, or at a Unicode line break.
		if content[0] != '\n' && (content[0] != '#' || bytes.ContainsAny(content, "\r\u0085\u2028\u2029")) {
			return skipped
		}
		skipped++
	}
	return -1
}
