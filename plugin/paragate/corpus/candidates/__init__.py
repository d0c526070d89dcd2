"""Candidate paraphrases from two translation systems, after Suzuki et al. (2017)."""
