methods Annotated
for name = {'Annotated.Annotated', 'Annotated.weigh', 'Annotated.rest', 'Annotated.absent'}
  [text, format] = get_help_text (name{1});
  printf ('[%s] %s\n', text, format);
end
