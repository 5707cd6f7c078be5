<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="$media_type">
    <comment>nnviz lesson</comment>
    <comment xml:lang="pt_BR">Aula do nnviz</comment>
    <icon name="nnviz"/>
    <glob pattern="*.nnviz"/>
  </mime-type>
</mime-info>
