"""What the daemon does unasked. The sensors and schedules only carry out what these modules decide."""
