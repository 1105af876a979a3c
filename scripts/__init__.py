"""Programs for those who work on battleboardz."""
