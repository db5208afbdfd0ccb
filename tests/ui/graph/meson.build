ui_tests += {'ruler': {'sources': files('test-ruler.c')}}
