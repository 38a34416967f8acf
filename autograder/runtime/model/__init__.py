"""The plain data that the other packages pass around: settings, bundles, locations and results."""
