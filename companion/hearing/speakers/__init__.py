"""Who is speaking: speaker embeddings, and diarisation by them."""
