package input

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/go-json-experiment/json/jsontext"
)

// sniffBytes is how much of a file must be JSON for it to be streamed as JSON.
const sniffBytes = 64 << 10

func opensObject(text []byte) bool {
	return bytes.HasPrefix(bytes.TrimSpace(text), []byte("{"))
}

// startsAsJSON tells JSON from flow YAML, which opens with a brace too.
func startsAsJSON(start []byte) bool {
	err := jsontext.NewDecoder(bytes.NewReader(start), jsontext.AllowDuplicateNames(true)).SkipValue()
	return err == nil || errors.Is(err, io.ErrUnexpectedEOF)
}

// lineCounter keeps what the decoder has read ahead, to turn its offsets into lines.
type lineCounter struct {
	source io.Reader
	ahead  bytes.Buffer
	offset int64
	line   int
}

func (c *lineCounter) Read(p []byte) (int, error) {
	if c.ahead.Len() > maxObjectBytes {
		return 0, errObjectTooLarge
	}
	n, err := c.source.Read(p[:min(len(p), sniffBytes)])
	c.ahead.Write(p[:n])
	return n, err
}

// lineAt takes offsets in rising order.
func (c *lineCounter) lineAt(offset int64) int {
	if offset > c.offset {
		c.line += bytes.Count(c.ahead.Next(int(offset-c.offset)), []byte("\n"))
		c.offset = offset
	}
	return c.line
}

// jsonStream reads JSON documents, and holds only one item of a list at a time.
type jsonStream struct {
	decoder *jsontext.Decoder
	lines   *lineCounter
	found   *collector
}

// readJSONThenYAML reads objects for as long as they come. Anything after them, such as "---", is YAML.
func readJSONThenYAML(text io.Reader, found *collector) error {
	lines := &lineCounter{source: text, line: 1}
	stream := jsonStream{decoder: jsontext.NewDecoder(lines), lines: lines, found: found}
	for stream.decoder.PeekKind() == '{' {
		if err := stream.document(); err != nil {
			return stream.locate(err)
		}
	}
	line := lines.lineAt(stream.decoder.InputOffset())
	if _, err := stream.decoder.ReadToken(); err != nil && !errors.Is(err, io.EOF) {
		if _, isSyntax := errors.AsType[*jsontext.SyntacticError](err); !isSyntax {
			return stream.locate(err)
		}
	}
	return readYAML(bufio.NewReader(io.MultiReader(&lines.ahead, text)), line, found)
}

// document rebuilds the object without its items, which go to the collector one by one.
func (s jsonStream) document() error {
	if _, err := s.decoder.ReadToken(); err != nil {
		return err
	}
	line := s.lines.lineAt(s.decoder.InputOffset())
	text, textEnd := []byte("{"), line
	for s.decoder.PeekKind() != '}' {
		token, err := s.decoder.ReadToken()
		if err != nil {
			return err
		}
		name := token.String()
		if len(text) > 1 {
			text = append(text, ',')
		}
		// Members stay on their lines, so that a fault in one can be located.
		nameLine := s.lines.lineAt(s.decoder.InputOffset())
		text = append(text, bytes.Repeat([]byte("\n"), min(nameLine-textEnd, sniffBytes))...)
		if text, err = jsontext.AppendQuote(text, name); err != nil {
			return err
		}
		text = append(text, ':')

		member := jsontext.Value("[]")
		if name == "items" && s.decoder.PeekKind() == '[' {
			err = s.items(newValue(append(bytes.Clone(text), "[]}"...), line))
		} else {
			member, err = s.decoder.ReadValue()
		}
		if err != nil {
			return err
		}
		text, textEnd = append(text, member...), nameLine+bytes.Count(member, []byte("\n"))
		if len(text) > maxObjectBytes {
			return atLine(line, errObjectTooLarge)
		}
	}
	if _, err := s.decoder.ReadToken(); err != nil {
		return err
	}
	return s.found.document(newValue(append(text, '}'), line))
}

func (s jsonStream) items(head value) error {
	if err := s.found.beginList(head); err != nil {
		return err
	}
	if _, err := s.decoder.ReadToken(); err != nil {
		return err
	}
	for s.decoder.PeekKind() != ']' {
		item, err := s.decoder.ReadValue()
		if err != nil {
			return err
		}
		line := s.lines.lineAt(s.decoder.InputOffset() - int64(len(item)))
		s.lines.lineAt(s.decoder.InputOffset())
		if err := s.found.item(newValue(item, line)); err != nil {
			return err
		}
	}
	_, err := s.decoder.ReadToken()
	return err
}

func (s jsonStream) locate(err error) error {
	if _, located := errors.AsType[*Error](err); located {
		return err
	}
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.Is(err, errObjectTooLarge):
		return atLine(s.lines.line, errObjectTooLarge)
	case !ok:
		return atLine(s.lines.line, err)
	case errors.Is(err, jsontext.ErrDuplicateName):
		return faultf(s.lines.lineAt(syntax.ByteOffset), "duplicate key %q", syntax.JSONPointer.LastToken())
	default:
		return faultf(s.lines.lineAt(syntax.ByteOffset), "invalid JSON: %w", syntax.Err)
	}
}
