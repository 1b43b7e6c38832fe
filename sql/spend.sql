-- What was paid to one model for one dataset, superseded answers included; `cost_usd` is empty when any price is unknown.
SELECT
    model,
    dataset,
    count(*) AS n_requests,
    count(*) FILTER (is_batch) AS n_batched,
    count(*) FILTER (cost_usd IS NULL) AS n_unpriced,
    sum(input_tokens)::BIGINT AS input_tokens,
    sum(output_tokens)::BIGINT AS output_tokens,
    CASE WHEN count(cost_usd) = count(*) THEN sum(cost_usd) END AS cost_usd,
    sum(cost_usd) AS known_cost_usd,
    min(answered_at) AS first_answered_at,
    max(answered_at) AS last_answered_at
FROM lake.purchases
GROUP BY model, dataset
ORDER BY model, dataset
