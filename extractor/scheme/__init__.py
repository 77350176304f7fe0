"""SCITE's causality tagging scheme (Li et al. 2021): the tags, their decoding, and tag2triplet."""
