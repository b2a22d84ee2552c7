"""What is known of each sentence: its metadata, its document and the outcome to be explained."""
