package server

import (
	"context"
	"net/http"
	"net/http/pprof"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/platform/ratelimit"
	"github.com/img2web/img2web/internal/platform/work"
)

// Metrics is one instance's Prometheus metrics.
type Metrics struct {
	registry    *prometheus.Registry
	requests    *prometheus.CounterVec
	latency     *prometheus.HistogramVec
	limited     *prometheus.CounterVec
	queries     prometheus.Counter
	rollQueries prometheus.Counter
	workQueries prometheus.Counter
	work        *prometheus.CounterVec
	feedQueries prometheus.Histogram
}

// NewMetrics returns metrics at zero.
func NewMetrics() *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(registry)
	return &Metrics{
		registry: registry,
		requests: add.NewCounterVec(prometheus.CounterOpts{
			Name: "img2web_requests_total", Help: "Requests answered.",
		}, []string{"method", "route", "status"}),
		latency: add.NewHistogramVec(prometheus.HistogramOpts{
			Name: "img2web_request_duration_seconds", Help: "Time to answer.", Buckets: prometheus.ExponentialBuckets(0.00025, 3, 11),
		}, []string{"method", "route"}),
		limited: add.NewCounterVec(prometheus.CounterOpts{
			Name: "img2web_rate_limited_total", Help: "Requests refused by a rate limit.",
		}, []string{"class"}),
		queries: add.NewCounter(prometheus.CounterOpts{
			Name: "img2web_cassandra_queries_total", Help: "Statements sent to Cassandra for requests, not counting resends.",
		}),
		rollQueries: add.NewCounter(prometheus.CounterOpts{
			Name: "img2web_roll_queries_total", Help: "Statements sent to Cassandra to keep the roll.",
		}),
		workQueries: add.NewCounter(prometheus.CounterOpts{
			Name: "img2web_work_queries_total", Help: "Statements sent to Cassandra for tasks and periodic jobs.",
		}),
		work: add.NewCounterVec(prometheus.CounterOpts{
			Name: "img2web_work_total", Help: "Runs of tasks and periodic jobs.",
		}, []string{"work", "outcome"}),
		feedQueries: add.NewHistogram(prometheus.HistogramOpts{
			Name: "img2web_feed_queries", Help: "Post queries that one page needed.", Buckets: []float64{0, 1, 4, 16, 64, 256, 1024, 4096},
		}),
	}
}

func (m *Metrics) countRequest(method, route string, status int, took time.Duration) {
	if route == "" {
		// Clients choose the method and path of such a request, and must not choose labels.
		method, route = "other", "other"
	}
	m.requests.WithLabelValues(method, route, strconv.Itoa(status)).Inc()
	m.latency.WithLabelValues(method, route).Observe(took.Seconds())
}

// CountQuery notes a statement sent to Cassandra.
func (m *Metrics) CountQuery(ctx context.Context) {
	if work.IsBackground(ctx) {
		m.workQueries.Inc()
	} else {
		m.queries.Inc()
	}
}

// CountWork notes a run of a task or a job.
func (m *Metrics) CountWork(name string, err error) {
	outcome := "done"
	if err != nil {
		outcome = "failed"
	}
	m.work.WithLabelValues(name, outcome).Inc()
}

// CountRollQuery notes a statement that keeps the roll, which no request asked for.
func (m *Metrics) CountRollQuery() { m.rollQueries.Inc() }

// CountPage notes how many queries a feed page needed.
func (m *Metrics) CountPage(queries int) { m.feedQueries.Observe(float64(queries)) }

// CountLimited notes a request refused by a rate limit.
func (m *Metrics) CountLimited(class ratelimit.Class) { m.limited.WithLabelValues(string(class)).Inc() }

// WatchCache reports on a cache. Of several with one name, it reports on the first.
func (m *Metrics) WatchCache(name string, usage func() cache.Usage) {
	labels := prometheus.Labels{"cache": name}
	for _, collector := range []prometheus.Collector{
		prometheus.NewCounterFunc(prometheus.CounterOpts{Name: "img2web_cache_hits_total", Help: "Lookups that the cache answered.", ConstLabels: labels},
			func() float64 { return float64(usage().Hits) }),
		prometheus.NewCounterFunc(prometheus.CounterOpts{Name: "img2web_cache_misses_total", Help: "Queries made to fill the cache.", ConstLabels: labels},
			func() float64 { return float64(usage().Misses) }),
		prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: "img2web_cache_bytes", Help: "Memory that the cache holds.", ConstLabels: labels},
			func() float64 { return float64(usage().Bytes) }),
	} {
		_ = m.registry.Register(collector) // It fails only for a name that is taken.
	}
}

// WatchDecodeQueue reports how many uploads are waiting for a decoder.
func (m *Metrics) WatchDecodeQueue(length func() int) {
	promauto.With(m.registry).NewGaugeFunc(prometheus.GaugeOpts{Name: "img2web_decode_queue", Help: "Uploads waiting to be decoded."},
		func() float64 { return float64(length()) })
}

// Handler serves /metrics and /debug/pprof/, which are not for the public.
func (m *Metrics) Handler() http.Handler {
	routes := http.NewServeMux()
	routes.Handle("GET /metrics", promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{}))
	routes.HandleFunc("GET /debug/pprof/", pprof.Index)
	routes.HandleFunc("GET /debug/pprof/profile", pprof.Profile)
	routes.HandleFunc("GET /debug/pprof/trace", pprof.Trace)
	return routes
}
