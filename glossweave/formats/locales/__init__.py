"""An application's strings: JSON, YAML, PO, XLIFF and the files of Android, Apple, Java, .NET, Qt and Fluent.

A file holds *entries*, each under a key. An entry holds one *message* (a value of the file), or one for each
plural slot. A message has one *form*, or one for each branch of the choices inside it. A form is a segment.
"""
