"""Quality estimation: learning from people's judgements to score an output from its input alone."""
