class MemoryCache(dict):
    """An embedding cache that lasts as long as the test."""

    def get(self, keys):
        return {key: self[key] for key in keys if key in self}

    def put(self, vectors):
        self.update(vectors)
