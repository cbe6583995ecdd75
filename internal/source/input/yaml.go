package input

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"k8s.io/client-go/util/workqueue"
)

const (
	unicodeBreaks = "\u2028\u2029"
	// queueBytes is how much of a list is decoded at a time.
	queueBytes = 512 << 10
)

var (
	itemsKey   = regexp.MustCompile(`^items:( +#.*| *)\n$`)
	helmBanner = regexp.MustCompile(`^(Pulled|Digest|WARNING): `)
)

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
	found   *collector
	decoder yamlDecoder

	// piece is the text gathered since the last cut, and pieceLine its first line.
	piece      []byte
	pieceLine  int
	section    section
	itemIndent int
	head       value
	// anchored is true once the document declares an anchor. Later lines may refer to it, so they are not cut off.
	anchored bool

	// queue holds the pieces of a list that are cut off and not yet passed on.
	queue       []value
	queuedBytes int
}

func readYAML(text *bufio.Reader, firstLine int, found *collector) error {
	stream := &yamlStream{found: found, pieceLine: firstLine}
	line, err := stream.read(text, firstLine)
	if _, isSyntax := errors.AsType[syntaxError](err); isSyntax {
		unread := [][]byte{stream.head.json}
		for _, piece := range stream.queue {
			unread = append(unread, piece.source.text)
		}
		return found.unparsed(err, io.MultiReader(bytes.NewReader(slices.Concat(append(unread, stream.piece, line)...)), text))
	}
	return err
}

// read returns the line that it stopped at.
func (s *yamlStream) read(text *bufio.Reader, firstLine int) (line []byte, err error) {
	for number := firstLine; ; number++ {
		line, err = readLine(text, line[:0])
		switch {
		case errors.Is(err, io.EOF):
			return nil, s.endDocument(number)
		case err != nil:
			return nil, atLine(number, err)
		}
		for rest := line; len(rest) > 0; {
			end := yamlLineEnd(rest)
			if err := s.add(rest[:end], number); err != nil {
				return rest, err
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
		line = append(line, part...)
		switch {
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
	case s.section == inHead && line[0] == 'i' && itemsKey.Match(line) && !mayDeclareAnchor(s.piece):
		s.section = afterItemsKey
	case s.section == afterItemsKey && startsWithWord(content, "-"):
		s.itemIndent = indent
		err = s.beginList(number)
	case s.section == afterItemsKey:
		s.section = inHead
	case s.section != inItems:
	case indent == s.itemIndent && startsWithWord(content, "-"):
		s.anchored = s.anchored || declaresAnchor(s.piece)
		switch {
		case s.anchored:
		case s.queuedBytes+len(s.piece) < queueBytes:
			s.queueItems(number)
		default:
			err = s.endItems(number)
		}
	case indent == 0 && !closesValue(line):
		s.section = inTail
		err = s.endItems(number)
	}
	if err != nil {
		return err
	}
	s.piece = append(s.piece, line...)
	if len(s.piece) > maxObjectBytes {
		return atLine(s.pieceLine, errObjectTooLarge)
	}
	return nil
}

// take returns the piece gathered so far, not yet decoded, under a parent line if one is given, and starts the next piece.
func (s *yamlStream) take(parent string, nextLine int) value {
	piece := &source{text: slices.Concat([]byte(parent), s.piece), firstLine: s.pieceLine - strings.Count(parent, "\n")}
	v := value{json: jsontext.Value("null"), line: s.pieceLine + firstContentLine(s.piece), source: piece}
	s.piece = s.piece[:0]
	s.pieceLine = nextLine
	return v
}

// cut decodes the piece gathered so far. One that does not decode stays unread.
func (s *yamlStream) cut(nextLine int) (value, error) {
	v, err := s.decoder.decode(s.take("", nextLine))
	if err != nil {
		s.piece = v.source.text
	}
	return v, err
}

func (s *yamlStream) beginList(nextLine int) error {
	head, err := s.cut(nextLine)
	if err != nil {
		return err
	}
	members, err := mappingOf(head.json)
	if err != nil || members == nil {
		return syntaxf(head.line, "the document %w", notA("mapping", head.json))
	}
	members["items"] = jsontext.Value("[]")
	s.section = inItems
	s.head = value{json: marshal(members), line: head.line, duplicate: head.duplicate}
	s.found.beginList(s.head)
	return nil
}

// queueItems cuts off the items gathered, which are one unless an anchor kept them together.
func (s *yamlStream) queueItems(nextLine int) {
	s.queuedBytes += len(s.piece)
	s.queue = append(s.queue, s.take("items:\n", nextLine))
}

// endItems decodes the queue on every core, since parsing YAML is most of a large audit, and passes the items on in order.
func (s *yamlStream) endItems(nextLine int) error {
	s.queueItems(nextLine)
	faults := make([]error, len(s.queue))
	workqueue.ParallelizeUntil(context.Background(), runtime.GOMAXPROCS(0), len(s.queue), func(i int) {
		s.queue[i], faults[i] = s.decoder.decode(s.queue[i])
	})
	for _, err := range faults {
		if err == nil {
			err = s.passOn(s.queue[0])
		}
		if err != nil {
			return err
		}
		s.queue = s.queue[1:]
	}
	s.queue = nil
	s.queuedBytes = 0
	return nil
}

func (s *yamlStream) passOn(piece value) error {
	var list struct {
		Items []jsontext.Value `json:"items"`
	}
	if err := json.Unmarshal(piece.json, &list, json.RejectUnknownMembers(true)); err != nil {
		return syntaxf(piece.line, "%w", errOddLineBreak)
	}
	for i, text := range list.Items {
		item := value{json: text, line: piece.line, source: piece.source, path: []string{"items", "0"}}
		if i > 0 {
			item = piece.child(text, "items", strconv.Itoa(i))
		}
		item.duplicate = piece.duplicate
		if err := s.found.item(item); err != nil {
			return err
		}
	}
	return nil
}

func (s *yamlStream) endDocument(nextLine int) error {
	section := s.section
	if section == inItems {
		if err := s.endItems(nextLine); err != nil {
			return err
		}
	}
	s.section = inHead
	s.anchored = false
	if section == inHead && isHelmBanner(s.piece) {
		s.piece = s.piece[:0]
	}
	document, err := s.cut(nextLine)
	switch {
	case err != nil:
		return err
	case section == inItems:
		document = s.head
	case section == inTail && (document.json.Kind() != '{' || opensJSON(document.source.text)):
		return syntaxf(document.line, "invalid YAML: expected a key after the list's items")
	case section == inTail:
		document.json = slices.Concat(s.head.json[:len(s.head.json)-1], []byte(","), document.json[1:])
		document.line = s.head.line
		document.duplicate = cmp.Or(s.head.duplicate, document.duplicate)
	}
	return s.found.document(document)
}

// isHelmBanner reports whether a document is only what Helm prints before a render.
func isHelmBanner(text []byte) bool {
	for line := range bytes.Lines(text) {
		if firstContentLine(line) >= 0 && !helmBanner.Match(line) {
			return false
		}
	}
	return true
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
