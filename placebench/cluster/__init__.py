"""Running past one machine: the lake on S3, shared state in Redis, and requests split among workers."""
