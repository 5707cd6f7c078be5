"""A choice of where a panel's data comes from."""

from nnviz.controls.editors import ChoiceEditor


class SourceEditor(ChoiceEditor):
    """Choosing "file" asks for one, if none is open."""

    def set(self, value: object) -> None:
        if value == "file" and self.host.frame().data is None:
            self.show_value(self.value)
            self.host.open_data()
        else:
            super().set(value)
