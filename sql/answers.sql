-- One request that was put to a model, with its reply. Rows with the same request_key were paid for once.
SELECT *
FROM lake.answers
WHERE status <> 'unasked'
