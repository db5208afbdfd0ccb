/* Hands the emulator to the next virtual CPU, over and over. */

int
main (void)
{
  for (;;)
    __builtin_ia32_pause ();
}
