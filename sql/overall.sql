-- One model's standing in a suite, or in `all`, from 0 to 1. A dataset on which it has no place counts as 0.
WITH result AS (
    SELECT
        model, dataset, board.place, board.caveat, is_complete,
        ranks.version IS DISTINCT FROM statuses.version OR is_stale AS is_outdated,
        -- Nothing is below 0, so skipping a dataset is never better than failing at it.
        least(greatest(value / perfect_score, 0), 1) AS value,
        least(greatest(coalesce(ci_low / perfect_score, 0), 0), 1) AS low,
        least(greatest(coalesce(ci_high / perfect_score, 1), 0), 1) AS high
    FROM leaderboard AS board
    JOIN lake.statuses USING (model, dataset)
    LEFT JOIN lake.ranks USING (model, dataset, task)
    WHERE task = 'all' AND NOT is_removed AND dataset IN (SELECT dataset FROM lake.boards)
),
entry AS (
    SELECT
        suite, name, dataset, entrant.model, result.caveat, is_complete,
        result.model IS NOT NULL AS has_result,
        coalesce(is_outdated, false) AS is_outdated,
        place IS NOT NULL AS is_placed,
        CASE WHEN is_placed THEN value ELSE 0 END AS score,
        CASE WHEN is_placed THEN value - low ELSE 0 END AS below,
        CASE WHEN is_placed THEN high - value ELSE 0 END AS above
    FROM lake.boards CROSS JOIN (SELECT DISTINCT model FROM result) AS entrant
    LEFT JOIN result USING (model, dataset)
),
-- Variants share their items, so their errors add up. Datasets are independent, so theirs add in squares.
by_dataset AS (
    SELECT suite, name, model, avg(score) AS score, avg(below) AS below, avg(above) AS above
    FROM entry GROUP BY ALL
),
by_suite AS (
    SELECT
        suite, model, avg(score) AS score,
        sqrt(sum(below ^ 2)) / count(*) AS below, sqrt(sum(above ^ 2)) / count(*) AS above
    FROM by_dataset GROUP BY ALL
),
means AS (
    FROM by_suite
    UNION ALL
    SELECT 'all', model, avg(score), sqrt(sum(below ^ 2)) / count(*), sqrt(sum(above ^ 2)) / count(*)
    FROM by_suite GROUP BY model
),
scoped AS (SELECT *, unnest([suite, 'all']) AS scope FROM entry),
coverage AS (
    SELECT
        scope AS suite, model,
        count(*) FILTER (is_placed) AS n_placed,
        count(*) AS n_datasets,
        string_agg(dataset, ', ' ORDER BY dataset) FILTER (is_outdated) AS outdated,
        string_agg(dataset, ', ' ORDER BY dataset) FILTER (is_placed AND NOT is_complete) AS incomplete,
        string_agg(dataset, ', ' ORDER BY dataset) FILTER (NOT is_placed AND NOT is_outdated) AS missing
    FROM scoped GROUP BY scope, model HAVING bool_or(has_result)
),
-- A caveat on one result bears on every place. It names its dataset, and its models unless it holds for all.
sentence AS (
    SELECT scope, name, model, unnest(texts) AS text, generate_subscripts(texts, 1) AS number
    FROM (SELECT *, string_split(replace(caveat, '. ', '.' || chr(10)), chr(10)) AS texts FROM scoped)
),
concerned AS (
    SELECT
        scope, text, min(number) AS number,
        if(count(DISTINCT model) < n_models, string_agg(DISTINCT model, ' and ' ORDER BY model) || ' on ', '')
            || name AS subject
    FROM sentence
    JOIN (SELECT name, count(DISTINCT model) AS n_models FROM entry WHERE has_result GROUP BY name) USING (name)
    GROUP BY scope, text, name, n_models
),
caveats AS (
    SELECT scope AS suite, string_agg(subjects || ': ' || texts, ' ' ORDER BY number, subjects) AS caveat
    FROM (
        SELECT scope, subjects, min(number) AS number, string_agg(text, ' ' ORDER BY number, text) AS texts
        FROM (
            SELECT scope, text, min(number) AS number, string_agg(subject, ', ' ORDER BY subject) AS subjects
            FROM concerned GROUP BY scope, text
        )
        GROUP BY scope, subjects
    )
    GROUP BY scope
),
standing AS (
    SELECT
        *,
        CASE WHEN outdated IS NULL AND n_placed > 0 THEN score END AS value,
        value - below AS ci_low,
        value + above AS ci_high
    FROM means JOIN coverage USING (suite, model)
),
placed AS (
    SELECT
        own.suite, own.model,
        1 + count(*) FILTER (round(other.value, 9) > round(own.value, 9)) AS place,
        1 + count(*) FILTER (other.ci_low > own.ci_high) AS rank,
        count(*) FILTER (other.ci_high >= own.ci_low) AS worst_rank
    FROM standing AS own JOIN standing AS other USING (suite)
    WHERE own.value IS NOT NULL AND other.value IS NOT NULL
    GROUP BY own.suite, own.model
)
SELECT
    suite, place, model, value, ci_low, ci_high, rank, worst_rank, n_placed, n_datasets,
    nullif(concat_ws(' ',
        'Not placed: stale or not ranked yet on ' || outdated || '.',
        CASE WHEN value IS NULL THEN 'No place on ' ELSE 'Counted as 0, with no place: ' END || missing || '.',
        'Scored on only some items of ' || incomplete || '.'
    ), '') AS note,
    caveat
FROM standing LEFT JOIN placed USING (suite, model) LEFT JOIN caveats USING (suite)
ORDER BY suite <> 'all', suite, place NULLS LAST, model
