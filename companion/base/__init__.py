"""What any room may need: our errors, bytes to text, durable writes."""
