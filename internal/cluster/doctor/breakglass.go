package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/yurtgate/yurtgate/internal/cluster/install"
	"github.com/yurtgate/yurtgate/internal/openyurt/names"
)

func checkBreakGlass(_ context.Context, in *installation) Result {
	lifted := install.LiftedWebhooks(&in.webhooks)
	var undo, selectors []string
	for _, name := range lifted {
		selectors = append(selectors, fmt.Sprintf(`{"name":%q,"objectSelector":null}`, name))
	}
	if len(selectors) > 0 {
		undo = append(undo,
			fmt.Sprintf(`kubectl patch validatingwebhookconfiguration %s -p '{"webhooks":[%s]}'`, names.Webhooks, strings.Join(selectors, ",")))
	}
	for _, c := range in.pack.Constraints {
		if c.IsLifted() {
			lifted = append(lifted, "the rule "+c.GetName())
			undo = append(undo, c.EndOfLift())
		}
	}
	if len(lifted) > 0 {
		return failed("break-glass has switched off "+strings.Join(lifted, ", "), strings.Join(slices.Compact(undo), "; "))
	}
	return passed("not in use")
}
