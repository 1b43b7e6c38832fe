-- What was paid to one model for one dataset, superseded answers included; `cost_usd` is empty when any price is unknown. `max_cost_usd` adds the failed tries that may have been billed, and takes the worst case where a host gave no token counts.
SELECT
    model,
    dataset,
    count(*) FILTER (is_reply) AS n_requests,
    count(*) FILTER (is_reply AND is_batch) AS n_batched,
    count(*) FILTER (is_reply AND cost_usd IS NULL) AS n_unpriced,
    sum(input_tokens) FILTER (is_reply)::BIGINT AS input_tokens,
    sum(output_tokens) FILTER (is_reply)::BIGINT AS output_tokens,
    CASE WHEN n_unpriced = 0 THEN coalesce(sum(cost_usd) FILTER (is_reply), 0) END AS cost_usd,
    sum(cost_usd) FILTER (is_reply) AS known_cost_usd,
    min(answered_at) AS first_answered_at,
    max(answered_at) AS last_answered_at,
    count(*) FILTER (NOT is_reply) AS n_failed_tries,
    CASE WHEN count(most_usd) = count(*) THEN sum(most_usd) END AS max_cost_usd
FROM (
    SELECT DISTINCT ON (request_key, status, answered_at) -- The journal may hold a record twice.
        *, status <> 'error' AS is_reply, coalesce(cost_usd, worst_usd) AS most_usd
    FROM lake.purchases
)
GROUP BY model, dataset
ORDER BY model, dataset
