% A logarithmic axis on the left and a linear one on the right.
epoch = 1:30;
yyaxis left; semilogy(epoch, 2 * 0.8 .^ epoch + 0.01, 'o-'); ylabel('loss');
yyaxis right; plot(epoch, 98 - 60 * 0.8 .^ epoch, 's-'); ylabel('accuracy (%)');
xlabel('epoch'); title('Training'); legend('loss', 'accuracy'); grid on
