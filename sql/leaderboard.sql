-- One model on one task, by its suite's ranking metric. Models that cannot be told apart share a rank.
SELECT
    results.suite,
    metrics.dataset,
    metrics.task,
    ranks.rank,
    metrics.model,
    metrics.metric,
    metrics.value,
    metrics.ci_low,
    metrics.ci_high,
    metrics.n,
    CASE WHEN metrics.task = 'all' THEN results.cost_usd END AS cost_usd, -- Tasks may share answers.
    results.source,
    results.prompt_style,
    results.is_complete,
    ranks.is_stale,
    nullif(concat_ws(' ', ranks.note, metrics.note, results.note), '') AS note,
    results.caveat
FROM lake.metrics
JOIN lake.results USING (model, dataset)
LEFT JOIN lake.ranks USING (model, dataset, task)
WHERE metrics.protocol = 'standard' AND metrics.metric = results.rank_metric
ORDER BY metrics.dataset, metrics.task, ranks.rank NULLS LAST, metrics.value DESC NULLS LAST, metrics.model
