package testcluster

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync/atomic"

	"github.com/prometheus/common/model"
	"github.com/prometheus/otlptranslator"
	otlpcommon "go.opentelemetry.io/proto/otlp/common/v1"
	otlp "go.opentelemetry.io/proto/otlp/metrics/v1"
	"google.golang.org/protobuf/proto"
)

// collector keeps the metrics that a pod of Gatekeeper sent last.
type collector struct {
	server *httptest.Server
	latest atomic.Pointer[[]byte]
}

func startCollector() *collector {
	c := &collector{}
	c.latest.Store(new([]byte))
	c.server = httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		if body, err := io.ReadAll(request.Body); err == nil {
			c.latest.Store(&body)
		}
	}))
	return c
}

// Series returns what Gatekeeper last exported, named by the library that names it in its Prometheus backend.
// A histogram is there as its buckets.
func (g *Gatekeeper) Series() (series []model.Metric, err error) {
	var data otlp.MetricsData
	// Two messages in a row decode as their union.
	if err := proto.Unmarshal(slices.Concat(*g.webhook.collector.latest.Load(), *g.audit.collector.latest.Load()), &data); err != nil {
		return nil, err
	}
	namer := otlptranslator.NewMetricNamer("gatekeeper", otlptranslator.UnderscoreEscapingWithSuffixes)
	add := func(metric *otlp.Metric, kind otlptranslator.MetricType, attributes []*otlpcommon.KeyValue) {
		// A name that cannot be translated is not exported.
		name, err := namer.Build(otlptranslator.Metric{Name: metric.GetName(), Unit: metric.GetUnit(), Type: kind})
		if err != nil {
			return
		}
		labels := model.Metric{model.MetricNameLabel: model.LabelValue(name)}
		if kind == otlptranslator.MetricTypeHistogram {
			labels[model.MetricNameLabel], labels[model.BucketLabel] = model.LabelValue(name+"_bucket"), "+Inf"
		}
		for _, attribute := range attributes {
			labels[model.LabelName(attribute.GetKey())] = model.LabelValue(attribute.GetValue().GetStringValue())
		}
		series = append(series, labels)
	}
	for _, resource := range data.GetResourceMetrics() {
		for _, scope := range resource.GetScopeMetrics() {
			for _, metric := range scope.GetMetrics() {
				for _, point := range metric.GetGauge().GetDataPoints() {
					add(metric, otlptranslator.MetricTypeGauge, point.GetAttributes())
				}
				for _, point := range metric.GetHistogram().GetDataPoints() {
					add(metric, otlptranslator.MetricTypeHistogram, point.GetAttributes())
				}
				if sum := metric.GetSum(); sum.GetIsMonotonic() {
					for _, point := range sum.GetDataPoints() {
						add(metric, otlptranslator.MetricTypeMonotonicCounter, point.GetAttributes())
					}
				}
			}
		}
	}
	return series, nil
}
