"""`gradebook`: joins the output folders of a term."""
