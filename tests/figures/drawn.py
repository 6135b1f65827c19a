def marks(explorer, kind, **settings):
    """The columns of each mark of one kind, such as "point", in the order of drawing."""
    scene = explorer.scene(**settings)
    layers = (layer for spec in explorer.specs() for layer in spec["layer"])
    return [scene[layer["data"]["name"]] for layer in layers if layer["mark"]["type"] == kind]
