"""Data requirements elicitation, after GeoFitBench-LLM."""
