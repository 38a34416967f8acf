"""All that grading needs, and the only part of the package that the two zips carry."""
