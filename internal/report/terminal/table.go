package terminal

import (
	"fmt"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/takeover/takeover/internal/report/page"
)

const (
	gutter = "  "
	// narrowest is the least width into which a column is wrapped.
	narrowest = 20
	// longTable is the number of lines past which tablewriter takes too long.
	longTable = 1000
)

// table keeps as many columns side by side as fit. The last of them wraps, and
// those after it go on a line below their row, so that nothing is cut.
func (s Screen) table(t page.Table, indent string) ([]string, error) {
	if len(t.Columns) == 0 {
		return nil, nil
	}
	rows := t.Rows
	if !t.Bare {
		header := make([]page.Text, len(t.Columns))
		for c, column := range t.Columns {
			header[c] = page.Literal(strings.ToUpper(column.Name)).In(page.Faint)
		}
		rows = append([][]page.Text{header}, rows...)
	}
	cells := make([][][]word, len(rows))
	for r, row := range rows {
		for _, cell := range row {
			cells[r] = append(cells[r], s.words(cell))
		}
	}
	last, room := fit(cells, s.room(indent))

	var grid [][]string
	below := map[int][]string{} // by the line of the grid that they follow
	under := indent + step + step
	for r, row := range cells {
		line := make([]string, last+1)
		for c := range last {
			line[c] = join(row[c])
		}
		beside, moved := split(row[last], rows[r][last], room)
		if last == 0 {
			beside, moved = row[last], nil
		}
		grid = append(grid, line)
		for i, text := range wrap(clip(beside, room, t.MaxLines), room) {
			if i > 0 {
				grid = append(grid, make([]string, last+1))
			}
			grid[len(grid)-1][last] = text
		}
		if t.Bare || r > 0 {
			moved = slices.Concat(moved, s.words(note(t.Columns[last+1:], rows[r][last+1:])))
			below[len(grid)-1] = prefixed(wrap(clip(moved, s.room(under), t.MaxLines), s.room(under)), under, under)
		}
	}

	aligned, err := align(t.Columns[:last+1], grid)
	var lines []string
	for i, line := range aligned {
		lines = append(append(lines, unpadded(indent+line)), below[i]...)
	}
	return lines, err
}

// unpadded trims a line's end, where tablewriter may follow padding with a reset.
func unpadded(line string) string {
	for found := true; found; {
		line, found = strings.CutSuffix(strings.TrimRight(line, " "), " "+reset)
	}
	return line
}

// fit returns the last column that stays in the grid, and the room that it has.
// A column stays if most of its cells can be wrapped into that room: one long
// ARN moves below its row, and does not take its whole column with it.
func fit(cells [][][]word, width int) (last, room int) {
	room = width
	for c, left := 0, width; c < len(cells[0]); c++ {
		widest, filled, tooLong := 0, 0, 0
		for _, row := range cells {
			line, longest := measure(row[c])
			widest = max(widest, line)
			if line > 0 {
				filled++
			}
			if longest > left || line > 3*left && left < 2*narrowest {
				tooLong++
			}
		}
		if c > 0 && widest > left && (left < narrowest || 3*tooLong > filled) {
			break
		}
		last, room = c, left
		left -= widest + len(gutter)
	}
	return last, room
}

// split divides the last cell of a row into what stays beside it and what moves below.
func split(words []word, cell page.Text, room int) (beside, moved []word) {
	line, longest := measure(words)
	switch {
	case longest > room:
		return nil, words
	case line > room && room < 2*narrowest && cell[0].Kind == page.KindLiteral:
		// The name after an ID reads better whole than down a narrow column.
		return words[:1], words[1:]
	}
	return words, nil
}

// note joins the cells that did not fit beside their row.
func note(columns []page.Column, cells []page.Text) page.Text {
	parts := make([]page.Text, len(cells))
	for c, cell := range cells {
		parts[c] = cell
		if !columns[c].Prose && len(cell) > 0 {
			// As a literal, the label stays on the line of its value.
			parts[c] = slices.Concat(page.Literal(strings.ToLower(columns[c].Name)+": ").In(page.Faint), cell)
		}
	}
	return page.Join("; ", parts...)
}

// align pads the grid into columns, and returns one line for each of its rows.
func align(columns []page.Column, grid [][]string) ([]string, error) {
	if len(grid) > longTable {
		return pad(columns, grid), nil
	}
	alignment := make(tw.Alignment, len(columns))
	for c, column := range columns {
		alignment[c] = tw.AlignLeft
		if column.Number {
			alignment[c] = tw.AlignRight
		}
	}
	var out strings.Builder
	table := tablewriter.NewTable(&out,
		tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{
			Borders:  tw.BorderNone,
			Settings: tw.Settings{Separators: tw.SeparatorsNone, Lines: tw.LinesNone},
		})),
		tablewriter.WithPadding(tw.Padding{Right: gutter, Overwrite: true}),
		tablewriter.WithAlignment(alignment),
		tablewriter.WithRowAutoWrap(tw.WrapNone),
		tablewriter.WithTrimSpace(tw.Off),
		tablewriter.WithTrimLine(tw.Off),
	)
	err := table.Bulk(grid)
	if err == nil {
		err = table.Render()
	}
	if err != nil {
		return nil, fmt.Errorf("laying out a table: %w", err)
	}
	return strings.Split(strings.TrimSuffix(out.String(), "\n"), "\n"), nil
}

// pad lays out a grid as tablewriter does, measuring each cell once.
func pad(columns []page.Column, grid [][]string) []string {
	widest, widths := make([]int, len(columns)), make([]int, 0, len(grid)*len(columns))
	for _, row := range grid {
		for c, cell := range row {
			w := columnsOf(cell)
			widest[c], widths = max(widest[c], w), append(widths, w)
		}
	}
	lines := make([]string, len(grid))
	var line []byte
	for r, row := range grid {
		line = line[:0]
		for c, cell := range row {
			before, after := "", strings.Repeat(" ", widest[c]-widths[r*len(columns)+c])
			if columns[c].Number {
				before, after = after, before
			}
			line = append(append(append(append(line, before...), cell...), after...), gutter...)
		}
		lines[r] = string(line)
	}
	return lines
}
