package report

import (
	"cmp"
	"math"
	"slices"

	"github.com/yurtgate/yurtgate/internal/policy"
)

// heatLevels is the number of shades that a cell with findings can have.
const heatLevels = 4

// heatRow is one pool's findings, with a cell for each group.
type heatRow struct {
	Cluster, Pool string
	// Missing is true of a pool that findings name, but that was not read.
	Missing       bool
	Cells         []heatCell
	Total, denied int
}

type heatCell struct {
	Count, Level int
}

// heatMap has a row for each pool that has findings, the worst first. Objects in no pool share one row per cluster.
func heatMap(groups []group) []*heatRow {
	var rows []*heatRow
	rowOf := map[[2]string]*heatRow{}
	hottest := 0
	for column, group := range groups {
		for _, f := range group.Findings {
			row := rowOf[[2]string{f.Cluster, f.Pool}]
			if row == nil {
				row = &heatRow{Cluster: f.Cluster, Pool: f.Pool, Cells: make([]heatCell, len(groups))}
				rowOf[[2]string{f.Cluster, f.Pool}] = row
				rows = append(rows, row)
			}
			row.Total++
			if f.Action == policy.Deny {
				row.denied++
			}
			row.Cells[column].Count++
			hottest = max(hottest, row.Cells[column].Count)
		}
	}
	for _, row := range rows {
		for i, cell := range row.Cells {
			// On a linear scale, one very large pool would make all others look alike.
			row.Cells[i].Level = int(math.Ceil(heatLevels * math.Sqrt(float64(cell.Count)/float64(max(hottest, 10)))))
		}
	}
	slices.SortFunc(rows, func(a, b *heatRow) int {
		return cmp.Or(b.denied-a.denied, b.Total-a.Total, cmp.Compare(a.Cluster, b.Cluster), cmp.Compare(a.Pool, b.Pool))
	})
	return rows
}
