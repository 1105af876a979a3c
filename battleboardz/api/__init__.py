"""What `import battleboardz` offers, and what the commands call."""
