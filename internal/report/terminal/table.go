package terminal

import (
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter/tw"

	"github.com/takeover/takeover/internal/report/page"
)

const (
	gutter = "  "
	// narrowest is the least width into which a column is wrapped.
	narrowest = 20
)

// table keeps as many columns side by side as fit. The last of them wraps, and
// those after it go on a line below their row, so that nothing is cut.
func (s Screen) table(t page.Table, indent string) []string {
	if len(t.Columns) == 0 {
		return nil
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

	var lines []string
	for i, line := range align(t.Columns[:last+1], grid) {
		lines = append(lines, strings.TrimRight(indent+line, " "))
		lines = append(lines, below[i]...)
	}
	return lines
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
			if longest > left || (line > 3*left && left < 2*narrowest) {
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

// align pads the grid into columns, and returns one line for each of its rows. It uses tablewriter's
// padding and widths, but not its Table, which takes seconds for 50,000 rows.
func align(columns []page.Column, grid [][]string) []string {
	widths := make([]int, len(columns))
	for _, row := range grid {
		for c, cell := range row {
			widths[c] = max(widths[c], columnsOf(cell))
		}
	}
	lines, padded := make([]string, len(grid)), make([]string, len(columns))
	for r, row := range grid {
		for c, cell := range row {
			switch {
			case columns[c].Number:
				padded[c] = tw.PadLeft(cell, " ", widths[c])
			case c < len(row)-1:
				padded[c] = tw.PadRight(cell, " ", widths[c])
			default:
				padded[c] = cell
			}
		}
		lines[r] = strings.Join(padded, gutter)
	}
	return lines
}
