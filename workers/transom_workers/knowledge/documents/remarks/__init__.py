"""What a person sees in an Office file and the converter passes over: tracked changes, comments, headers, pictures.

Each format has a function that notes them in `Remarks`, after what is hidden has been taken out of the file.
"""
