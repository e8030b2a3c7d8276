"""The judge ``editor``: a small multilingual transformer that reads posts, alone and in pairs."""
