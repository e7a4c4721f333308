"""Files to documents, documents to eras, eras to token ids."""
