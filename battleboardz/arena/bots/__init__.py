"""The place that pickles from the first release name. Loading bots is in `loading`."""
