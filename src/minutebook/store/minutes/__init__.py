"""What is drawn from the utterances: points, outcomes, topics, answers and cards."""
